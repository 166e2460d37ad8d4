"""A form that is sent twice acts once. Neither its view nor its template has to do anything for that."""
