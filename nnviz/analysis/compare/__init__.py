"""How compared runs stand. The Compare page, the reports and the exports share this."""
