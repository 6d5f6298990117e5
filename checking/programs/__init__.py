"""Program against oracle: finding its convention, searching, shrinking and reporting."""
