"""Superpixels and features: methods that pool pixels, and weigh features."""
