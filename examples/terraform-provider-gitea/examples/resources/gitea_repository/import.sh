terraform import gitea_repository.example OWNER/NAME
