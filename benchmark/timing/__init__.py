"""The parts of compile_time.py and growth.py."""
