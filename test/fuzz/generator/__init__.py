"""Turns a seed into a kernel that has neither undefined behaviour nor races."""
