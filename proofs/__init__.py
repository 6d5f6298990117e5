"""Why an answer is right: finding reasons and proofs, and writing them as certificates.

None of this has to be trusted. Whatever it finds is checked by `tempter.audit`.
"""
