using Meshblade.Core;
using UnityEngine;

namespace Meshblade.Samples
{
    /// <summary>Builds a scene to slice, shoot and smash. Add it to an object in a new scene, and press Play.</summary>
    public sealed class Playground : MonoBehaviour
    {
        public enum Weapon { Sword, Gun, Hammer }

        /// <summary>A build strips the classes that no script names, and CreatePrimitive needs these.</summary>
        internal static readonly System.Type[] KeptInBuilds = { typeof(BoxCollider), typeof(SphereCollider), typeof(CapsuleCollider) };

        [Tooltip("For a build with URP or HDRP, where the default material is pink.")] public Material material;
        public Weapon weapon;

        private Material cap;
        private SwipeSlicer sword;
        private Tool bullet;
        private Transform[] shoulders;
        private bool isWallCracked;

        private void Start()
        {
            var view = Camera.main != null ? Camera.main.gameObject : new GameObject("Camera").AddComponent<Camera>().gameObject;
            view.transform.SetPositionAndRotation(new Vector3(0, 1.5f, -5), Quaternion.identity);
            (sword, bullet) = (view.AddComponent<SwipeSlicer>(), Tool.Ball(0.2f));
            view.AddComponent<Picker>().onClick.AddListener(Strike);

            Add(PrimitiveType.Cube, new Vector3(0, -0.5f, 0), new Vector3(20, 1, 20));
            cap = new Material(material) { color = new Color(0.9f, 0.15f, 0.2f) };
            var kinds = new[] { PrimitiveType.Capsule, PrimitiveType.Cube, PrimitiveType.Sphere };
            for (var k = 0; k < kinds.Length; k++)
            {
                var thing = Add(kinds[k], new Vector3(2 * k - 2, 1, 0), Vector3.one);
                thing.AddComponent<Rigidbody>();
                thing.AddComponent<Sliceable>().capMaterial = cap;
            }
            AddCharacter(new Vector3(-2.5f, 1, 4));
            AddWall(new Vector3(2.5f, 1, 4));
        }

        private void Update()
        {
            sword.enabled = weapon == Weapon.Sword;
            foreach (var shoulder in shoulders)
                if (shoulder != null) shoulder.localRotation = Quaternion.AngleAxis(15 * (float)System.Math.Sin(3 * Time.unscaledTime), Vector3.forward);
        }

        private void OnGUI() => weapon = (Weapon)GUILayout.Toolbar((int)weapon, new[] { "Sword: drag", "Gun: click", "Hammer: click" });

        private void OnDestroy() => bullet?.Dispose();

        private void Strike(PickHit hit)
        {
            var struck = hit.renderer.GetComponentInParent<Sliceable>();
            if (weapon == Weapon.Sword || struck == null) Debug.Log($"{hit.renderer.name} at {hit.point}");
            else if (weapon == Weapon.Gun) MeshbladeScene.Instance.CarveLater(bullet.At(hit.point.ToCore()));
            else if (struck.name != "Wall") struck.ShatterLater(Pattern.Impact(16, hit.point.ToCore(), 0.3f));
            else if (isWallCracked) MeshbladeScene.Instance.Damage(hit.point, 0.9f, 2);
            else
            {
                struck.ShatterLater(Pattern.Impact(60, hit.point.ToCore(), 0.6f), shard => shard.min.y < 1.01f);
                isWallCracked = true;
            }
        }

        private GameObject Add(PrimitiveType kind, Vector3 position, Vector3 size, Transform parent = null)
        {
            var thing = GameObject.CreatePrimitive(kind);
            thing.transform.SetParent(parent, false);
            (thing.transform.localPosition, thing.transform.localScale) = (position, size);
            if (material == null) material = thing.GetComponent<Renderer>().sharedMaterial;
            thing.GetComponent<Renderer>().sharedMaterial = material;
            return thing;
        }

        /// <summary>As an imported one has, it has an empty root with an Animator, and its parts below.</summary>
        private void AddCharacter(Vector3 feet)
        {
            Add(PrimitiveType.Cube, feet - Vector3.up * 0.5f, Vector3.one).name = "Plinth";
            var root = new GameObject("Character").transform;
            root.position = feet;
            Add(PrimitiveType.Cube, new Vector3(0, 1.3f, 0), new Vector3(0.6f, 0.8f, 0.3f), root);
            Add(PrimitiveType.Sphere, new Vector3(0, 1.85f, 0), Vector3.one * 0.4f, root);
            shoulders = System.Array.ConvertAll(new[] { -1f, 1f }, side =>
            {
                var shoulder = new GameObject("Shoulder").transform;
                shoulder.SetParent(root, false);
                shoulder.localPosition = new Vector3(0.25f * side, 1.55f, 0);
                Add(PrimitiveType.Cube, new Vector3(0.4f * side, 0, 0), new Vector3(0.85f, 0.16f, 0.16f), shoulder);
                Add(PrimitiveType.Sphere, new Vector3(0.85f * side, 0, 0), Vector3.one * 0.25f, shoulder);
                Add(PrimitiveType.Cube, new Vector3(0.17f * side, 0.48f, 0), new Vector3(0.2f, 0.96f, 0.2f), root);
                return shoulder;
            });
            root.gameObject.AddComponent<Animator>();
            root.gameObject.AddComponent<Sliceable>().capMaterial = cap;
        }

        private void AddWall(Vector3 foot)
        {
            Add(PrimitiveType.Cube, foot - Vector3.up * 0.5f, new Vector3(3, 1, 1)).name = "Plinth";
            var wall = Add(PrimitiveType.Cube, foot + Vector3.up, new Vector3(3, 2, 0.3f));
            wall.name = "Wall";
            wall.AddComponent<Sliceable>().capMaterial = cap;
        }
    }
}
