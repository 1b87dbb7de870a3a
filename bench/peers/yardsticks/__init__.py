"""The parts of floors.py."""
