"""Neighbourhoods: methods that use a pixel's neighbours against noise."""
