# yaml-language-server: $schema=../../../module/Schemas/layer.schema.json

resources:
  - name: Port
    type: Scratch/Setting
    notify: Scratch/Service/Web server
    properties:
      Path: $Machine/etc/web.conf
      Name: port
      Value: 443

  # Becomes the resources Shop::Root and Shop::Home page.
  - name: Shop
    type: Composite/Website
    notify: Scratch/Service/Web server
    properties:
      Folder: shop
      Title: The shop

  # Restarts whenever a resource that notifies it had to be changed, and may read their state.
  - name: Web server
    type: Scratch/Service
    preCondition: not (variables 'Maintenance')
    properties:
      Path: $Machine/run/web.log
      Arguments: --port $((using 'Scratch/Setting/Port').Value)
