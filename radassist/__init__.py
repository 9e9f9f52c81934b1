"""RadAssist: draft, inspect, correct and sign chest X-ray reports on your own machine."""

__version__ = "0.1.0"
