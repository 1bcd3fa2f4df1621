terraform import gitea_milestone.example OWNER/REPOSITORY/ID
