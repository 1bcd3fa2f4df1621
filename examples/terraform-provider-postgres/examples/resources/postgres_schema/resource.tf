resource "postgres_role" "accountant" {
  name = "accountant"
}

resource "postgres_database" "books" {
  name = "books"
}

resource "postgres_schema" "sales" {
  database = postgres_database.books.name
  name     = "Sales"
  owner    = postgres_role.accountant.name
}
