- insert:
    - id: teamwork
      name: dsh-teamwork
