data "gitea_system_webhook" "example" {
  id = 1
}
