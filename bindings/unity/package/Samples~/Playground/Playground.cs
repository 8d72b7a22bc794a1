using UnityEngine;

namespace Meshblade.Samples
{
    /// <summary>Builds a scene to click and slice. Add it to an object in a new scene, and press Play.</summary>
    public sealed class Playground : MonoBehaviour
    {
        [Tooltip("For a build with URP or HDRP, where the default material is pink.")] public Material material;

        private void Start()
        {
            var view = Camera.main != null ? Camera.main.gameObject : new GameObject("Camera").AddComponent<Camera>().gameObject;
            view.transform.SetPositionAndRotation(new Vector3(0, 1.5f, -5), Quaternion.identity);
            view.AddComponent<SwipeSlicer>();
            view.AddComponent<Picker>().onClick.AddListener(hit => Debug.Log($"{hit.renderer.name} at {hit.point}"));

            var floor = GameObject.CreatePrimitive(PrimitiveType.Cube);
            (floor.transform.position, floor.transform.localScale) = (new Vector3(0, -0.5f, 0), new Vector3(20, 1, 20));
            var plain = material != null ? material : floor.GetComponent<Renderer>().sharedMaterial;
            floor.GetComponent<Renderer>().sharedMaterial = plain;
            var cap = new Material(plain) { color = new Color(0.9f, 0.15f, 0.2f) };
            var kinds = new[] { PrimitiveType.Capsule, PrimitiveType.Cube, PrimitiveType.Sphere };
            for (var k = 0; k < kinds.Length; k++)
            {
                var thing = GameObject.CreatePrimitive(kinds[k]);
                thing.transform.position = new Vector3(2 * k - 2, 1, 0);
                thing.GetComponent<Renderer>().sharedMaterial = plain;
                thing.AddComponent<Rigidbody>();
                thing.AddComponent<Sliceable>().capMaterial = cap;
            }
        }
    }
}
