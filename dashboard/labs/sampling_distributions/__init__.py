"""An experiment repeated until its estimates pile up."""
