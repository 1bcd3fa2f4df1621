data "postgres_role" "monitor" {
  name = "pg_monitor"
}

output "monitor_is_member_of" {
  value = data.postgres_role.monitor.member_of
}
