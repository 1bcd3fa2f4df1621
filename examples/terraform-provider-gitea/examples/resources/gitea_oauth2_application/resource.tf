resource "gitea_oauth2_application" "example" {
  name          = "example-application"
  redirect_uris = ["https://example.com/application"]
}
