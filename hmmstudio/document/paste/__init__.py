"""Reading what people paste: matrices and sequences."""
