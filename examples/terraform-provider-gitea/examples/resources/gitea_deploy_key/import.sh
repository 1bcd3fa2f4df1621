terraform import gitea_deploy_key.example OWNER/REPOSITORY/ID
