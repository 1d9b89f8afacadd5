"""Runs an operator's input and golden scripts for ascsim, which sends one request a line on descriptor 3."""

from ascsim_scripts.server import serve

serve(3)
