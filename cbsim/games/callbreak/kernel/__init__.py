"""Call Break's compiled stages."""
