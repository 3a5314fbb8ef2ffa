"""What every request passes through: middleware, URLs, logs and metrics."""
