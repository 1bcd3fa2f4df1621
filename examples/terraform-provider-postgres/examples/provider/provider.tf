terraform {
  required_providers {
    postgres = { source = "example.com/plumb/postgres" }
  }
}

# The password comes from PGPASSWORD, or from the password file.
provider "postgres" {
  host     = "db.example.com"
  username = "admin"
}
