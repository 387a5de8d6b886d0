"""The page on which a table is looked over before it is used."""
