"""Runs an operator's input and golden scripts for ascsim, which sends one request a line on descriptor 3."""

from ascsim_scripts.interpreter import restart_with_numpy
from ascsim_scripts.server import serve

restart_with_numpy()
serve(3)
