cloud: azure
tags:
  k8s.io_cluster-autoscaler_node-template_label_example.com_my~2key: v_1
  k8s.io_cluster-autoscaler_node-template_taint_dedicated: ci:NoSchedule
  k8s.io_cluster-autoscaler_node-template_resources_cpu: 4
