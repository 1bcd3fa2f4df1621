terraform import gitea_team.example ID
