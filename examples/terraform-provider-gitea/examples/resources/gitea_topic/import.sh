terraform import gitea_topic.example OWNER/REPOSITORY/TOPIC
