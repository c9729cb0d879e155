"""Metrics, intervals and calibration, in NumPy alone."""
