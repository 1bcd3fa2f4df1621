resource "postgres_role" "shopkeeper" {
  name = "shopkeeper"
}

resource "postgres_database" "shop" {
  name     = "shop"
  owner    = postgres_role.shopkeeper.name
  encoding = "utf-8"
  locale   = "C"

  settings = {
    statement_timeout = "30s"
  }
}
