"""An owner's edits to what is on sale, made under the booking lock."""
