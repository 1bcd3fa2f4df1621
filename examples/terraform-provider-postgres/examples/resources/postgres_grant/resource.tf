resource "postgres_role" "analyst" {
  name = "analyst"
}

resource "postgres_database" "warehouse" {
  name = "warehouse"
}

resource "postgres_grant" "connect" {
  role       = postgres_role.analyst.name
  database   = postgres_database.warehouse.name
  privileges = ["connect", "temp"]
}

resource "postgres_grant" "use" {
  role       = postgres_role.analyst.name
  database   = postgres_database.warehouse.name
  schema     = "public"
  privileges = ["CREATE", "USAGE"]
}
