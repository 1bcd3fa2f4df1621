variable "password" {
  type      = string
  ephemeral = true
  default   = "change me"
}

resource "postgres_role" "app" {
  name             = "app"
  login            = true
  connection_limit = 20
  valid_until      = "2040-01-01T00:00:00+01:00"
  member_of        = ["pg_monitor", "pg_read_all_data"]

  password_wo         = var.password
  password_wo_version = 1

  search_path = ["$user", "Sales"]
  settings = {
    datestyle = "iso, dmy"
    work_mem  = "64MB"
  }
}
