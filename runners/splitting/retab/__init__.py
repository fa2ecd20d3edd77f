"""Splitting with Retab's API."""
