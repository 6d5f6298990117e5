"""Certificates and their audit: all the code that has to be trusted."""
