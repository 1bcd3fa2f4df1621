# ROLE/DATABASE or ROLE/DATABASE/SCHEMA. Put a part that holds a slash in double quotes.
terraform import postgres_grant.connect analyst/warehouse
terraform import postgres_grant.use analyst/warehouse/public
