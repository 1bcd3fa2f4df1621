list "postgres_role" "team" {
  provider = postgres

  config {
    name_prefix = "team_"
  }
}
