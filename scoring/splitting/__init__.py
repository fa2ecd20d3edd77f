"""Splitting: a packet is cut into typed sub-documents. Pages count from 1; ranges include both ends."""
