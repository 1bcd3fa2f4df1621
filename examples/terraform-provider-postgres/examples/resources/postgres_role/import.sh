terraform import postgres_role.app app
