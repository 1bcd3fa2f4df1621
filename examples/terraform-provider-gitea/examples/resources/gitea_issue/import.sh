terraform import gitea_issue.example OWNER/REPOSITORY/NUMBER
