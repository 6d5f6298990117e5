"""Tables, pages and spreadsheets."""
