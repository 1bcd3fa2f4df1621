terraform import gitea_webhook.example OWNER/REPOSITORY/ID
