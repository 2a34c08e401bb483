"""The parts of sycl_suite.py."""
