terraform import postgres_database.shop shop
