# DATABASE/NAME. Put a part that holds a slash in double quotes.
terraform import postgres_schema.sales books/Sales
