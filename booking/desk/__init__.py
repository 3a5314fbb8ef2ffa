"""What the front desk and the kitchen do and read. `cms.desk` has their screens."""
