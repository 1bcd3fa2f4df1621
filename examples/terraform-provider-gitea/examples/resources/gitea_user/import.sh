terraform import gitea_user.example USERNAME
