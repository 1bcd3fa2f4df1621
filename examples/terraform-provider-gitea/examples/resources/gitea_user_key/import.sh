terraform import gitea_user_key.example ID
