"""Why an answer is right: finding reasons and proofs, and writing them as certificates.

Only `audit` has to be trusted. Whatever the rest finds is checked there.
"""
