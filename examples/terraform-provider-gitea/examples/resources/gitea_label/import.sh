terraform import gitea_label.example OWNER/REPOSITORY/ID
